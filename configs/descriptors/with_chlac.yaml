# @package _global_
# The default's columns and CHLAC's 251, for the genetic search to choose among.
defaults: [default, _self_]

shipped_descriptors: default

descriptors:
  members:
    chlac:
      _target_: crowdlab.descriptors.chlac.Chlac
      max_area_px: 76800
      min_difference: 10
      spacing_px: 4
