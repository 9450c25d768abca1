#include <iostream>
using namespace std;

int N, M, ans;
int wall[51][51];
bool visited[51][51];
int dx[] = {-1, 0, 1, 0};
int dy[] = {0, 1, 0, -1};

void dfs(int x, int y, int dir) {
    if (!visited[x][y]) {
        visited[x][y] = true;
        ans++;
    }
    for (int i = 1; i <= 4; i++) {
        int nd = (dir - i + 4) % 4;
        int nx = x + dx[nd];
        int ny = y + dy[nd];
        if (wall[nx][ny] == 0 && !visited[nx][ny]) {
            dfs(nx, ny, nd);
            return;
        }
    }
    int back = (dir + 2) % 4;
    int bx = x + dx[back];
    int by = y + dy[back];
    if (wall[bx][by] == 1) return;
    dfs(bx, by, dir);
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(NULL);

    int r, c, d;
    cin >> N >> M;
    cin >> r >> c >> d;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            cin >> wall[i][j];

    dfs(r, c, d);
    cout << ans << '\n';
    return 0;
}
