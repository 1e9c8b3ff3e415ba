; An array with only constant indices becomes values.

@fixed = global [2 x i64] [i64 5, i64 6]
@indexed = global [2 x i64] [i64 7, i64 8]

define i32 @secc.start(i64 %index) {
  %second = getelementptr i64, ptr @fixed, i64 1
  %known = load i32, ptr %second, !secc.region !0
  %some = getelementptr i64, ptr @indexed, i64 %index
  %unknown = load i32, ptr %some, !secc.region !1
  %sum = add i32 %known, %unknown
  ret i32 %sum
}
; CHECK-NOT: %known
; CHECK: %unknown = load
; CHECK: add i32 6, %unknown

!0 = !{i32 0}
!1 = !{i32 1}
