"""Mistakes in counting the features of an image."""

from grader import OneOf

from ..exercises import cifar, dimension, mnist


@dimension.mistake("You counted the pixels. How many numbers does each pixel hold?")
def ignored_the_channels(height: int, width: int, channels: int) -> int:
    return height * width


@dimension.mistake("You added the three sizes. Count the numbers in a 2 by 3 grid: is it 2 + 3?")
def added_the_sizes(height: int, width: int, channels: int) -> int:
    return height + width + channels


@dimension.mistake("An image with several channels need not have three. Use the number given.")
def assumed_grey_or_colour(height: int, width: int, channels: int) -> int:
    return height * width * (3 if channels > 1 else 1)


cifar.mistake("ignored_the_channels", 1024, "That counts the pixels, but these are in colour.")
cifar.mistake("added_the_sizes", 67, "The sizes are not added: every pixel has every channel.")
cifar.mistake("gave_the_shape", OneOf((32, 32, 3), (3, 32, 32)), "Give one number, not a shape.")
mnist.mistake("assumed_colour", 2352, "How many channels does a greyscale image have?")
mnist.mistake("added_the_sizes", OneOf(56, 57), "The sizes are not added: the pixels form a grid.")
mnist.mistake("gave_the_shape", OneOf((28, 28), (28, 28, 1)), "Give one number, not a shape.")
