# @package _global_
defaults: [sparse, _self_]

selector:
  fitness: balanced_accuracy
  mutation_rates: [0.05, 0.1]
