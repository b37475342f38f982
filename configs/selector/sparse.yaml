# @package _global_
# Keeps few columns, which suits classifier=monotone.
selector:
  _target_: crowdlab.selection.selectors.GeneticSelector
  fitness: squared_error
  price_per_column: 0.0002
  population: 20
  generations: 12
  crossover_rates: [1.0, 1.0]
  mutation_rates: [0.12, 0.12]
