"""Where Ped1's test clips show a cart or a van. These labels are model-labelled."""

FRAMES = {
    "Test014": (126, 200),
    "Test019": (60, 133),
    "Test020": (54, 166),
    "Test024": (50, 166),
    "Test027": (17, 116),
    "Test036": (24, 102),
}
"""The first and last frame, from 1, in which at least half of the vehicle is in view."""

EXAMPLES = {
    "Test014": {145: (49, 107, 95, 147), 175: (95, 78, 129, 113), 190: (111, 67, 145, 99)},
    "Test019": {80: (143, 43, 169, 69), 110: (107, 79, 133, 113), 122: (105, 102, 135, 142)},
    "Test020": {70: (76, 104, 113, 144), 85: (105, 82, 135, 117), 125: (159, 45, 184, 72)},
}
"""Boxes by frame. These clips and the first twelve are for development, and the others are the test."""
