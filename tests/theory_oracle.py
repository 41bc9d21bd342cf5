"""SK's equations as printed, in enough digits that no cancellation matters."""

import mpmath

mp = mpmath.mp.clone()
mp.dps = 120


def response(load, decay):
    """SK 8."""
    b = 1 - mp.mpf(load) - decay
    return (b + mp.sqrt(b * b + 4 * mp.mpf(decay))) / (2 * mp.mpf(decay))


def student_error(load, decay, noise, heat):
    """SK 7."""
    decay, noise = mp.mpf(decay), mp.mpf(noise)
    slope = derivative(lambda d: response(load, d), decay)
    own = (noise + heat) * response(load, decay)
    return own + decay * (noise - decay) * slope


def entry(loads, decays, overlap, noise):
    """SK 10 without training noise, for one pair of students."""
    r, s = (d * response(a, d) for a, d in zip(loads, decays, strict=True))
    x = (1 - r) * (1 - s) * overlap / loads[0] / loads[1]
    return (r * s + noise * x) / (1 - x)


def error_matrix(overlaps, decays, noise, heats):
    """SK 10."""
    matrix = mp.matrix(len(decays))
    for k, first in enumerate(decays):
        for m, second in enumerate(decays):
            loads = overlaps[k][k], overlaps[m][m]
            matrix[k, m] = entry(loads, (first, second), overlaps[k][m], noise)
        matrix[k, k] += heats[k] * response(overlaps[k][k], first)
    return matrix


def decompose(matrix, weights):
    """SK 9 and the ambiguities after it, in the order of `Decomposition`."""
    weights = mp.matrix(list(weights)) / mp.fsum(weights)
    common = matrix * weights
    error = mp.fdot(weights, common)
    own = [matrix[k, k] for k in range(len(weights))]
    spread = [e - 2 * c + error for e, c in zip(own, common, strict=True)]
    return error, mp.fdot(weights, own), mp.fdot(weights, spread), own, spread


def equal_students(load, decay, noise, holdout, size, heat, balanced=False):
    """Error, mean error and ambiguity of like students."""
    holdout, size = mp.mpf(holdout), mp.mpf(size)
    seen = load * (1 - holdout)
    overlap = seen * seen / load
    if balanced and 1 < size < mp.inf:
        # Count the pairs among the n, or n + 1, students who see an example.
        n, more = mp.floor(size * (1 - holdout)), mp.frac(size * (1 - holdout))
        pairs = (1 - more) * n * (n - 1) + more * (n + 1) * n
        overlap = load * pairs / (size * (size - 1))
    common = entry((seen, seen), (decay, decay), overlap, noise)
    own = entry((seen, seen), (decay, decay), seen, noise)
    own += heat * response(seen, decay)
    error = own / size + common * (1 - 1 / size)
    return error, own, own - error


def derivative(function, x):
    step = mp.mpf(x) * mp.mpf("1e-35")
    return (function(x + step) - function(x - step)) / (2 * step)


def stationary_point(function, near):
    """Newton's method on the derivative, from a good guess."""
    x = mp.mpf(near)
    for _ in range(4):
        h = x * mp.mpf("1e-25")
        left, middle, right = (function(x + i * h) for i in (-1, 0, 1))
        x -= h * (right - left) / (2 * (right - 2 * middle + left))
    return x
