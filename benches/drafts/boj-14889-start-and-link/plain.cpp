#include <bits/stdc++.h>
using namespace std;

int n, s[20][20], best = INT_MAX;
bool picked[20];

int strength(const vector<int>& team) {
    int total = 0;
    for (int i : team)
        for (int j : team) total += s[i][j];
    return total;
}

void pick(int from, int left) {
    if (left == 0) {
        vector<int> team, others;
        for (int p = 0; p < n; p++) (picked[p] ? team : others).push_back(p);
        best = min(best, abs(strength(team) - strength(others)));
        return;
    }
    for (int p = from; p < n; p++) {
        picked[p] = true;
        pick(p + 1, left - 1);
        picked[p] = false;
    }
}

int main() {
    cin >> n;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) cin >> s[i][j];
    pick(0, n / 2);
    cout << best << "\n";
}
