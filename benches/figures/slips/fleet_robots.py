from collections import Counter, deque


def danger(robots):
    counter = Counter((r, c) for r, c, _ in robots)
    return sum(1 for v in counter.values() if v > 1)


def step(r, c, goal):
    if r < goal[0]:
        r += 1
    elif r > goal[0]:
        r -= 1
    elif c < goal[1]:
        c += 1
    else:
        c -= 1
    return r, c


def solution(points, routes):
    spot = {i: tuple(p) for i, p in enumerate(points, 1)}
    robots = []
    for route in routes:
        r, c = spot[route[0]]
        robots.append((r, c, deque(route[1:])))

    answer = danger(robots)
    while robots:
        alive = []
        for r, c, todo in robots:
            if not todo:
                continue
            goal = spot[todo[0]]
            r, c = step(r, c, goal)
            if (r, c) == goal:
                todo.popleft()
            alive.append((r, c, todo))
        robots = alive
        answer += danger(robots)
    return answer
