# @package _global_
classifier:
  _target_: crowdlab.classifiers.multilayer.MultilayerNeuroFuzzy
  rules: 7
  tuning_steps: 25

anomaly:
  _target_: crowdlab.classifiers.anomaly_model.AnomalyModel.load

alarm:
  _target_: crowdlab.events.crowd_alarm.CrowdAlarm
  raise_score: 0.5
  raise_after_s: 0.3
  clear_score: 0.5
  clear_after_s: 1.5
