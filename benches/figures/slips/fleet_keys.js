function solution(points, routes) {
    let answer = 0;
    const log = [];

    const record = (time, r, c) => {
        if (!log[time]) log[time] = new Map();
        const key = `${r},${c}`;
        const count = (log[time].get(key) || 0) + 1;
        log[time].set(key, count);
        if (count === 2) answer++;
    };

    routes.forEach((route) => {
        let time = 0;
        let [r, c] = points[route[0] - 1];
        record(time, r, c);

        for (let i = 1; i < route.length; i++) {
            const [endR, endC] = points[route[i] - 1];
            while (r !== endR || c !== endC) {
                if (r !== endR) {
                    r += Math.sign(endR - r);
                } else {
                    c += Math.sign(endC - c);
                }
                time++;
                record(time, r, c);
            }
        }
    });

    return answer;
}
