#include <bits/stdc++.h>
using namespace std;

int n, m, dist[50][50];
string g[50];
const int dr[4] = {-1, 0, 0, 1}, dc[4] = {0, -1, 1, 0};

int farthest(int sr, int sc) {
    memset(dist, -1, sizeof dist);
    queue<pair<int, int>> q;
    q.push({sr, sc});
    dist[sr][sc] = 0;
    int best = 0;
    while (!q.empty()) {
        auto [r, c] = q.front();
        q.pop();
        best = max(best, dist[r][c]);
        for (int d = 0; d < 4; d++) {
            int y = r + dr[d], x = c + dc[d];
            if (y < 0 || y >= n || x < 0 || x >= m || g[y][x] != 'L' || dist[y][x] >= 0) continue;
            dist[y][x] = dist[r][c] + 1;
            q.push({y, x});
        }
    }
    return best;
}

int main() {
    cin >> n >> m;
    for (int r = 0; r < n; r++) cin >> g[r];
    int best = 0;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < m; c++)
            if (g[r][c] == 'L') best = max(best, farthest(r, c));
    cout << best << "\n";
}
