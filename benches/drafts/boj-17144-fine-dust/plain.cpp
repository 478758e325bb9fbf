#include <bits/stdc++.h>
using namespace std;

int R, C, T, a[50][50], b[50][50];
const int dr[4] = {0, -1, 0, 1}, dc[4] = {1, 0, -1, 0};

bool inside(int r, int c) { return r >= 0 && r < R && c >= 0 && c < C; }

void blow(int start, vector<int> ways) {
    int r = start, c = 0, carried = 0;
    for (int d : ways)
        while (inside(r + dr[d], c + dc[d]) && a[r + dr[d]][c + dc[d]] != -1) {
            r += dr[d];
            c += dc[d];
            swap(carried, a[r][c]);
        }
}

int main() {
    cin >> R >> C >> T;
    int low = 0;
    for (int r = 0; r < R; r++)
        for (int c = 0; c < C; c++) {
            cin >> a[r][c];
            if (a[r][c] == -1) low = r;
        }
    while (T--) {
        memcpy(b, a, sizeof a);
        for (int r = 0; r < R; r++)
            for (int c = 0; c < C; c++) {
                if (a[r][c] <= 0) continue;
                int share = a[r][c] / 5;
                for (int d = 0; d < 4; d++) {
                    int y = r + dr[d], x = c + dc[d];
                    if (!inside(y, x) || a[y][x] == -1) continue;
                    b[y][x] += share;
                    b[r][c] -= share;
                }
            }
        memcpy(a, b, sizeof a);
        blow(low - 1, {0, 1, 2, 3});
        blow(low, {0, 3, 2, 1});
    }
    int total = 2;
    for (int r = 0; r < R; r++)
        for (int c = 0; c < C; c++) total += a[r][c];
    cout << total << "\n";
}
