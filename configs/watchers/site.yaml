# @package _global_
# What a scene file asks for. Without one, these do nothing.
trails:
  _target_: crowdlab.events.trails.Trails
  memory_s: 5.0
  rejoin_distance: 0.6

watchers:
  intrusion: {_target_: crowdlab.events.rules.intrusion.Intrusion}
  zones: {_target_: crowdlab.events.site.zones.Zones, over_limit_s: 1.0}
  lines: {_target_: crowdlab.events.site.lines.Lines, margin: 0.2}
  flow: {_target_: crowdlab.events.site.flow.PedestrianFlow}
