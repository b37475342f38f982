# @package _global_
anomaly_kind: actions
mirror: false # whether each clip also teaches its mirror image

classifier:
  _target_: crowdlab.classifiers.action_model.ActionModel.fit
  share: 0.99
  action_floor: 0.01
  normal_floor: 0.1

anomaly:
  _target_: crowdlab.classifiers.action_model.ActionJudge
  fading_s: 3.0

alarm:
  _target_: crowdlab.events.crowd_alarm.CrowdAlarm
  raise_score: 0.5
  raise_after_s: 0.29
  clear_score: 0.5
  clear_after_s: 0.5
