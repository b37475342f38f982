# @package _global_
tracker: null
smoother: null
