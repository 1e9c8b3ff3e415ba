int main(void) {
    int x, *p = &x;
    return ((char *)&p)[0];  // fault
}
