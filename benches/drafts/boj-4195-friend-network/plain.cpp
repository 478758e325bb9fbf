#include <bits/stdc++.h>
using namespace std;

vector<int> parent, members;

int root(int a) {
    while (parent[a] != a) {
        parent[a] = parent[parent[a]];
        a = parent[a];
    }
    return a;
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int cases;
    cin >> cases;
    while (cases--) {
        int f;
        cin >> f;
        unordered_map<string, int> ids;
        parent.clear();
        members.clear();
        auto readId = [&] {
            string name;
            cin >> name;
            auto [it, fresh] = ids.try_emplace(name, parent.size());
            if (fresh) {
                parent.push_back(it->second);
                members.push_back(1);
            }
            return it->second;
        };
        while (f--) {
            int a = root(readId());
            int b = root(readId());
            if (a != b) {
                parent[b] = a;
                members[a] += members[b];
            }
            cout << members[a] << "\n";
        }
    }
}
