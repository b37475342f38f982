# @package _global_
classifier:
  _target_: crowdlab.classifiers.voting.VotingNeuroFuzzy
  vote_price: 0.001

shipped_classifier: monotone # on a camera that nothing was fitted to, it is the safer one

anomaly:
  _target_: crowdlab.classifiers.anomaly_model.AnomalyModel.load

alarm:
  _target_: crowdlab.events.crowd_alarm.CrowdAlarm
  raise_score: 0.4
  raise_after_s: 0.09
  clear_score: 0.2
  clear_after_s: 1.5
