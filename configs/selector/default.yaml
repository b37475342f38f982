# @package _global_
# Votes are at their best when many share the decision, so the search starts from most columns and drops the harmful.
selector:
  _target_: crowdlab.selection.selectors.GeneticSelector
  fitness: squared_error
  price_per_column: 0.0
  start_share: 0.95
  population: 20
  generations: 4
  crossover_rates: [1.0, 1.0]
  mutation_rates: [0.02, 0.02]
