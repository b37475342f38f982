# @package _global_
anomaly_kind: null

anomaly:
  _target_: crowdlab.classifiers.threshold.Threshold
  column: acceleration.share
  level: 0.18

alarm:
  _target_: crowdlab.events.crowd_alarm.CrowdAlarm
  raise_score: 0.5
  raise_after_s: 0.19
  clear_score: 0.3
  clear_after_s: 1.5
