"""Moves bodies under their own gravity, in units where the gravitational constant is 1."""

import math


def advance(bodies, step_size, steps, softening):
    """Takes `steps` leapfrog steps, and returns [x, y, z, vx, vy, vz] for each body.

    A body is [mass, x, y, z, vx, vy, vz]. One without mass feels gravity and exerts none.
    `softening` is a length that keeps the force finite when two bodies come close.
    """
    check(bodies, steps, softening)
    masses = [float(body[0]) for body in bodies]
    positions = [[float(value) for value in body[1:4]] for body in bodies]
    velocities = [[float(value) for value in body[4:7]] for body in bodies]

    for _ in range(steps):
        positions = move(positions, velocities, step_size / 2)
        pulls = [acceleration(index, masses, positions, softening) for index in range(len(bodies))]
        velocities = move(velocities, pulls, step_size)
        positions = move(positions, velocities, step_size / 2)
    return [position + velocity for position, velocity in zip(positions, velocities)]


def check(bodies, steps, softening):
    if steps < 0:
        raise ValueError("steps must not be negative")
    if softening < 0:
        raise ValueError("softening must not be negative")
    for index, body in enumerate(bodies):
        if len(body) != 7:
            raise ValueError(f"body {index} has {len(body)} numbers, not 7")
        if body[0] < 0:
            raise ValueError(f"body {index} has a negative mass")


def acceleration(index, masses, positions, softening):
    total = [0.0, 0.0, 0.0]
    for other, mass in enumerate(masses):
        if other == index or mass == 0:
            continue
        offset = add_scaled(positions[other], positions[index], -1.0)
        squared = dot(offset, offset) + softening * softening
        if squared == 0:
            raise ZeroDivisionError(f"body {index} collides with body {other}")
        total = add_scaled(total, offset, mass / (squared * math.sqrt(squared)))
    return total


def move(vectors, rates, time):
    return [add_scaled(vector, rate, time) for vector, rate in zip(vectors, rates)]


def add_scaled(base, vector, factor):
    return [a + b * factor for a, b in zip(base, vector)]


def dot(a, b):
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
