import sys
from collections import deque

input = sys.stdin.readline

n = int(input())
apples = []
for _ in range(int(input())):
    r, c = map(int, input().split())
    apples.append((r - 1, c - 1))

turns = {}
for _ in range(int(input())):
    x, c = input().split()
    turns[int(x)] = c


def rotate(dr, dc, side):
    if side == 'L':
        return -dc, dr
    return dc, -dr


def play():
    body = deque([(0, 0)])
    dr, dc = 0, 1
    t = 0
    while True:
        t += 1
        r, c = body[0]
        head = (r + dr, c + dc)
        if not (0 <= head[0] < n and 0 <= head[1] < n):
            return t
        if head in body:
            return t
        body.appendleft(head)
        if head in apples:
            apples.remove(head)
        else:
            body.pop()
        if t in turns:
            dr, dc = rotate(dr, dc, turns[t])


print(play())
