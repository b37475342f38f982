# @package _global_
# One job after another, each with the whole machine.
allowance: {is_local: true, jobs: 1}
