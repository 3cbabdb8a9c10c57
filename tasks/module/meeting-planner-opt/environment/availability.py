"""Finds free time in one room. Its bookings may be in any order, and may overlap."""

DAY = 24 * 60
START_EVERY = 5


def first_free_start(bookings, request):
    """The first start from earliest to latest at which every meeting of the request fits, or None."""
    for start in range(request["earliest"], request["latest"] + 1):
        if start % START_EVERY == 0:
            meetings = occurrences(start, request["minutes"], request["days"])
            if all(is_free(bookings, meeting) for meeting in meetings):
                return start
    return None


def occurrences(start, minutes, days):
    return [[start + day * DAY, start + day * DAY + minutes] for day in range(days)]


def is_free(bookings, meeting):
    return not any(overlap(booking, meeting) for booking in bookings)


def overlap(first, second):
    return max(first[0], second[0]) < min(first[1], second[1])
