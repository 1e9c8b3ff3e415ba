// Private data chooses among string literals.
#include <stdio.h>
#include <string.h>
input private unsigned char score, day;
static const char *const days[] = {"Monday", "Tue", "Wednesday"};
static const struct { int price; const char *name; } goods[] = {{3, "tea"}, {4, "coffee"}};

static const char *grade(int points) {
    if (points >= 90) return "excellent";
    if (points >= 60) return "good";
    return "poor";
}

int main(void) {
    puts(score >= 50 ? "yes" : "no");
    printf("[%-6s] [%s] %s\n", grade(score), grade(95), days[day]);
    printf("%s %d %s\n", goods[day].name, (int)strlen(days[day]), days[2]);
    const char *note = NULL;
    if (score > 100) note = "too high";
    puts(note ? note : "fine");
}
