# @package _global_
# The best that we can make. Each line names a file in the folder of that name, which holds the settings.
defaults:
  - /preprocessor: default
  - /detector: default
  - /verifier: default
  - /counter: default
  - /tracker: default
  - /descriptors: default
  - /selector: default
  - /classifier: default
  - /watchers: default
