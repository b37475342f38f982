# @package _global_
# For `eval`: a learner that can memorise, to show what the descriptors allow and what a leaky split gives away.
classifier:
  _target_: sklearn.ensemble.ExtraTreesClassifier
  n_estimators: 100
  class_weight: balanced

anomaly:
  _target_: crowdlab.classifiers.anomaly_model.AnomalyModel.load

alarm:
  _target_: crowdlab.events.crowd_alarm.CrowdAlarm
  raise_score: 0.5
  raise_after_s: 0.09
  clear_score: 0.2
  clear_after_s: 1.5
