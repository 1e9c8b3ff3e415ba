; A division leaves the loop with its load, which its bounds check still guards. One of a
; cell that the loop writes stays.

declare i32 @secc.private_input(i32, i1)

declare void @secc.fault(i1, i32)

define void @secc.start(ptr %a, ptr %b, i64 %n, i1 %outside) {
entry:
  %secret = call i32 @secc.private_input(i32 0, i1 true)
  store i32 %secret, ptr %a, !secc.region !0
  br label %header
header:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %exit
body:
  call void @secc.fault(i1 %outside, i32 0)
  %age = load i32, ptr %a, !secc.region !0, !secc.private !2
  %decade = sdiv i32 %age, 10
  %rest = load i32, ptr %b, !secc.region !1, !secc.private !2
  %third = sdiv i32 %rest, 3
  %sum = add i32 %decade, %third
  store i32 %sum, ptr %b, !secc.region !1
  %i.next = add nsw i64 %i, 1
  br label %header
exit:
  ret void
}
; CHECK: [[CELL:%.*]] = select i1 %outside, ptr @secc.scratch, ptr %a
; CHECK-NEXT: %age = load i32, ptr [[CELL]]
; CHECK-NEXT: [[DECADE:%.*]] = sdiv i32 %age, 10
; CHECK: body:
; CHECK: %third = sdiv i32 %rest, 3
; CHECK: add i32 [[DECADE]], %third

!0 = !{i32 0}
!1 = !{i32 1}
!2 = !{}
