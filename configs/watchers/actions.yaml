# @package _global_
suspicious: []

trails: null
watchers:
  actions:
    _target_: crowdlab.events.actions.ActionList
    min_action_s: 0.4
    suspicious: ${suspicious}
    within_s: 30.0
