"""Real-world units, which belong to neither game."""

from fractions import Fraction

KMH_PER_MPH = Fraction("1.609344")
KMH_PER_MPS = Fraction("3.6")
