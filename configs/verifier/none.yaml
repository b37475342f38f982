# @package _global_
verifier: null
