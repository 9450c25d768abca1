#include <stdio.h>

int map[102][102];
int sy[20005], sx[20005];
int when[101];
char how[101];
int dy[4] = {-1, 0, 1, 0};
int dx[4] = {0, 1, 0, -1};

int main(void)
{
    int n, k, l, i;
    int head = 0, tail = 0;
    int dir = 1, sec = 0, next = 0;

    scanf("%d %d", &n, &k);
    for (i = 0; i < k; i++) {
        int a, b;
        scanf("%d %d", &a, &b);
        map[a][b] = 1;
    }
    scanf("%d", &l);
    for (i = 0; i < l; i++)
        scanf("%d %c", &when[i], &how[i]);

    sy[0] = sx[0] = 1;
    map[1][1] = 2;
    while (1) {
        int y = sy[head] + dy[dir];
        int x = sx[head] + dx[dir];
        sec++;
        if (y < 1 || y > n || x < 1 || x > n)
            break;
        if (map[y][x] == 2)
            break;
        if (map[y][x] == 0) {
            map[sy[tail]][sx[tail]] = 0;
            tail++;
        }
        head++;
        sy[head] = y;
        sx[head] = x;
        map[y][x] = 2;
        if (next < l && when[next] == sec) {
            if (how[next] == 'D')
                dir = (dir + 1) % 4;
            else
                dir = (dir + 3) % 4;
            next++;
        }
    }
    printf("%d\n", sec);
    return 0;
}
