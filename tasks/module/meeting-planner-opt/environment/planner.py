"""Books meetings into rooms. Times are whole minutes from the start of the calendar."""

from availability import DAY, first_free_start, occurrences


class NoSuchRoom(LookupError):
    pass


class FullyBooked(Exception):
    pass


def book_meetings(rooms, queue):
    """Books each request in the queue in turn, and returns a [room name, start] for each.

    A room is {"name", "seats", "bookings": [[start, end], ...]}. A request is {"people", "minutes",
    "earliest", "latest"} and may have "days", to meet at the same time on that many days running.

    Both arguments change: a booked request leaves the queue, and its room's bookings gain its
    meetings and are sorted. If a request fails, those before it stay booked and it stays in the queue.
    """
    booked = []
    while queue:
        request = queue[0]
        check_request(request)
        start, room = choose_slot(rooms, request)
        room["bookings"] += occurrences(start, request["minutes"], request["days"])
        room["bookings"].sort()
        booked.append([room["name"], start])
        del queue[0]
    return booked


def check_request(request):
    """Also fills in the default number of days."""
    if not isinstance(request, dict):
        raise TypeError("a request must be an object")
    request.setdefault("days", 1)
    for field in ("people", "minutes", "earliest", "latest", "days"):
        if field not in request:
            raise KeyError(field)
        if type(request[field]) is not int:
            raise TypeError(f"{field} must be an integer")
    for field in ("people", "minutes", "days"):
        if request[field] < 1:
            raise ValueError(f"{field} must be at least 1, not {request[field]}")
    if request["minutes"] > DAY:
        raise ValueError("a meeting cannot last longer than a day")
    if request["latest"] < request["earliest"]:
        raise ValueError("latest comes before earliest")


def choose_slot(rooms, request):
    """The earliest start wins, then the fewest seats, then the room listed first."""
    large_enough = [room for room in rooms if room["seats"] >= request["people"]]
    if not large_enough:
        raise NoSuchRoom(f"no room seats {request['people']}")
    offers = [(first_free_start(room["bookings"], request), room) for room in large_enough]
    offers = [(start, room) for start, room in offers if start is not None]
    if not offers:
        raise FullyBooked(f"no start between {request['earliest']} and {request['latest']} is free")
    return min(offers, key=lambda offer: (offer[0], offer[1]["seats"]))
