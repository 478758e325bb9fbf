#include <bits/stdc++.h>
using namespace std;

int n, m, h;
bool rung[32][12];

bool straight() {
    for (int i = 1; i <= n; i++) {
        int line = i;
        for (int r = 1; r <= h; r++) {
            if (rung[r][line]) line++;
            else if (rung[r][line - 1]) line--;
        }
        if (line != i) return false;
    }
    return true;
}

bool fixable(int left, int pr, int pc) {
    if (left == 0) return straight();
    for (int r = pr; r <= h; r++)
        for (int c = r == pr ? pc + 1 : 1; c < n; c++) {
            if (rung[r][c] || rung[r][c - 1] || rung[r][c + 1]) continue;
            rung[r][c] = true;
            bool ok = fixable(left - 1, r, c);
            rung[r][c] = false;
            if (ok) return true;
        }
    return false;
}

int main() {
    cin >> n >> m >> h;
    while (m--) {
        int r, c;
        cin >> r >> c;
        rung[r][c] = true;
    }
    for (int k = 0; k <= 3; k++)
        if (fixable(k, 1, 0)) {
            cout << k << "\n";
            return 0;
        }
    cout << -1 << "\n";
}
