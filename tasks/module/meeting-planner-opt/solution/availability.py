"""Finds free time in one room. Its bookings may be in any order, and may overlap."""

DAY = 24 * 60
START_EVERY = 5


def first_free_start(bookings, request):
    """The first start from earliest to latest at which every meeting of the request fits, or None.

    Moving each day's bookings back onto the first day leaves one meeting to place, in one sweep.
    """
    earliest, latest, minutes = request["earliest"], request["latest"], request["minutes"]
    obstacles = []
    for shift in range(0, request["days"] * DAY, DAY):
        low, high = earliest + shift, latest + minutes + shift
        obstacles += [(begin - shift, end - shift) for begin, end in bookings if low < end and begin < min(end, high)]
    obstacles.sort()

    start = round_up(earliest)
    for begin, end in obstacles:
        if begin >= start + minutes:
            break
        if end > start:
            start = round_up(end)
    return start if start <= latest else None


def round_up(minute):
    return minute + -minute % START_EVERY


def occurrences(start, minutes, days):
    return [[start + day * DAY, start + day * DAY + minutes] for day in range(days)]
