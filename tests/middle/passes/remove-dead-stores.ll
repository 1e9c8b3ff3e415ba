; A store goes if it is overwritten before any load, or if its region is never read.

define i32 @secc.start(ptr %cell, ptr %other, ptr %unread) {
  store i32 1, ptr %cell, !secc.region !0
  store i32 2, ptr %cell, !secc.region !0
  %seen = load i32, ptr %other, !secc.region !0
  store i32 3, ptr %cell, !secc.region !0
  store i32 4, ptr %unread, !secc.region !1
  ret i32 %seen
}
; CHECK: define
; CHECK-NEXT: store i32 2
; CHECK-NEXT: load
; CHECK-NEXT: store i32 3
; CHECK-NEXT: ret

!0 = !{i32 0}
!1 = !{i32 1}
