# @package _global_
# Abdullah and Jalal (2022), stage by stage. docs/paper.md gives the choices made where the paper is silent.
defaults:
  - /preprocessor: paper
  - /detector: paper
  - /verifier: paper
  - /counter: paper
  - /tracker: paper
  - /descriptors: paper
  - /selector: paper
  - /classifier: paper
  - /watchers: site
