#include <bits/stdc++.h>
using namespace std;

vector<string> g;
int H, W, sr, sc;
const int dr[4] = {-1, 0, 1, 0}, dc[4] = {0, 1, 0, -1};

bool inside(int r, int c) { return r >= 0 && r < H && c >= 0 && c < W; }

bool trapped() {
    set<array<int, 3>> turns;
    int r = sr, c = sc, d = 0;
    while (inside(r + dr[d], c + dc[d])) {
        if (g[r + dr[d]][c + dc[d]] == '#') {
            if (!turns.insert({r, c, d}).second) return true;
            d = (d + 1) % 4;
        } else {
            r += dr[d];
            c += dc[d];
        }
    }
    return false;
}

int main() {
    for (string line; cin >> line;) g.push_back(line);
    H = g.size();
    W = g[0].size();
    for (int r = 0; r < H; r++)
        for (int c = 0; c < W; c++)
            if (g[r][c] == '^') sr = r, sc = c;
    set<pair<int, int>> visited{{sr, sc}};
    int r = sr, c = sc, d = 0;
    while (inside(r + dr[d], c + dc[d])) {
        if (g[r + dr[d]][c + dc[d]] == '#') d = (d + 1) % 4;
        else {
            r += dr[d];
            c += dc[d];
            visited.insert({r, c});
        }
    }
    int loops = 0;
    for (auto [y, x] : visited) {
        if (g[y][x] == '^') continue;
        g[y][x] = '#';
        loops += trapped();
        g[y][x] = '.';
    }
    cout << visited.size() << "\n" << loops << "\n";
}
