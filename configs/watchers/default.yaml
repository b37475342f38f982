# @package _global_
# Distances are in body heights. Set a watcher to null to turn it off.
defaults: [site, _self_]

watchers:
  running:
    _target_: crowdlab.events.rules.running.Running
    min_speed: 1.8
    min_jogging_speed: 0.95
  loitering:
    _target_: crowdlab.events.rules.loitering.Loitering
    pacing_s: 30.0
    staying_s: 60.0
    area_radius: 2.0
  squatting:
    _target_: crowdlab.events.rules.squatting.Squatting
    min_drop: 0.25
  escape:
    _target_: crowdlab.events.escape.locator.EscapeLocator
    neighbour_share: 0.3
    search_s: 3.0
    refine: true
    flights:
      _target_: crowdlab.events.escape.flights.RunnersFeet
      min_speed: 1.0
      memory_s: 3.0
