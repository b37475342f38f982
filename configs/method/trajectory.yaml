# @package _global_
# Shuaau, Thang and Lai (2019). docs/trajectory.md gives the choices made where the paper is silent.
defaults:
  - /preprocessor: default
  - /detector: blobs
  - /verifier: none
  - /counter: none
  - /tracker: centroids
  - /descriptors: none
  - /classifier: none
  - /watchers: trajectory

scorers: {mot: null, caviar: null, weizmann: null}
