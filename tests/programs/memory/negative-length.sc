input open int n;
input private int x;
int main(void) {
    if (x) {
        int unused[n];
        unused[0] = 1;
    }
    int v[n];  // fault
}
