# @package _global_
# A few rules, by which more agitation never lowers the score.
classifier:
  _target_: crowdlab.classifiers.neuro_fuzzy.NeuroFuzzyClassifier
  rules: 7
  max_conditions: 3
  tuning_steps: 20

anomaly:
  _target_: crowdlab.classifiers.anomaly_model.AnomalyModel.load

alarm:
  _target_: crowdlab.events.crowd_alarm.CrowdAlarm
  raise_score: 0.4
  raise_after_s: 0.09
  clear_score: 0.2
  clear_after_s: 1.5
