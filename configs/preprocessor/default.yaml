# @package _global_
preprocessor: null
