struct point {
    int x, y;
};

int main(void) {
    struct point p = {1, 2};
    total = p.x;  // error: undeclared
    total += p.y;
    int z = p.z;         // error: undeclared
    int most = INT_MAX;  // error: undeclared
    return later(z);     // error: undeclared
}

int later(int z) { return z; }
