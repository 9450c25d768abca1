#include <stdio.h>

int room[50][50];
int n, m, r, c, d;

int dirty_near(void) {
    if (room[r - 1][c] == 0) return 1;
    if (room[r + 1][c] == 0) return 1;
    if (room[r][c - 1] == 0) return 1;
    if (room[r][c + 1] == 0) return 1;
    return 0;
}

int main() {
    int count = 0;
    scanf("%d %d", &n, &m);
    scanf("%d %d %d", &r, &c, &d);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < m; j++) {
            scanf("%d", &room[i][j]);
        }
    }

    for (;;) {
        if (room[r][c] == 0) {
            room[r][c] = 2;
            count++;
        }
        if (dirty_near()) {
            d--;
            if (d < 0) d = 3;
            if (d == 0 && room[r - 1][c] == 0) r--;
            else if (d == 1 && room[r][c + 1] == 0) c++;
            else if (d == 2 && room[r + 1][c] == 0) r++;
            else if (d == 3 && room[r][c - 1] == 0) c--;
        } else {
            switch (d) {
            case 0:
                r++;
                break;
            case 1:
                c--;
                break;
            case 2:
                r--;
                break;
            case 3:
                c++;
                break;
            }
            if (room[r][c] == 1) break;
        }
    }

    printf("%d", count);
    return 0;
}
