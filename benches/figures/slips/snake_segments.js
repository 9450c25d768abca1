const lines = require('fs').readFileSync(0, 'utf8').trim().split('\n');

const N = Number(lines[0]);
const K = Number(lines[1]);
const board = Array.from({ length: N }, () => Array(N).fill('.'));
for (let i = 0; i < K; i++) {
  const [y, x] = lines[2 + i].split(' ').map(Number);
  board[y - 1][x - 1] = 'A';
}
const orders = lines.slice(K + 3).map((line) => line.trim().split(' '));
orders.push([Infinity, 'D']);

const MOVE = { E: [0, 1], S: [1, 0], W: [0, -1], N: [-1, 0] };
const RIGHT = { E: 'S', S: 'W', W: 'N', N: 'E' };
const LEFT = { E: 'N', N: 'W', W: 'S', S: 'E' };

function solve() {
  const snake = [[0, 0]];
  board[0][0] = 'S';
  let facing = 'E';
  let time = 0;

  for (const [until, side] of orders) {
    while (time < Number(until)) {
      time += 1;
      const [y, x] = snake[snake.length - 1];
      const ny = y + MOVE[facing][0];
      const nx = x + MOVE[facing][1];
      if (ny < 0 || nx < 0 || ny >= N || nx >= N) return time;
      if (board[ny][nx] === 'S') return time;
      if (board[ny][nx] !== 'A') {
        const [ty, tx] = snake.shift();
        board[ty][tx] = '.';
      }
      board[ny][nx] = 'S';
      snake.push([ny, nx]);
    }
    facing = side === 'L' ? LEFT[facing] : RIGHT[facing];
  }
  return time;
}

console.log(solve());
