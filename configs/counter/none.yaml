# @package _global_
# The count is the number of tracks.
splitter: null
counter: null
