# @package _global_
observer: null
descriptors: null
