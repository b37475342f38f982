# @package _global_
trails: null
watchers:
  escape:
    _target_: crowdlab.events.escape.locator.EscapeLocator
    neighbour_share: 0.2
    search_s: 1.2
    refine: false
    flights:
      _target_: crowdlab.events.escape.flights.StrongAccelerations
      memory_s: 1.5
