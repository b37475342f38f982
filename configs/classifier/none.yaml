# @package _global_
anomaly_kind: null
anomaly: null
alarm: null
