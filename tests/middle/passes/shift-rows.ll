; The row is rotated in six stages, and each read is then at an open position.

declare void @use(i32)
declare ptr @secc.subscript.ppi64i64i64(ptr, i64, i64, i64) nounwind willreturn memory(none)
declare i32 @secc.private_input(i32, i1)

define void @secc.start(ptr %a, i64 "secc.private" %k) {
entry:
  %secret = call i32 @secc.private_input(i32 0, i1 true)
  store i32 %secret, ptr %a, !secc.region !0
  br label %header
header:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i64 %i, 32
  br i1 %more, label %body, label %exit
body:
  %index = add nsw i64 %i, %k
  %place = call ptr @secc.subscript.ppi64i64i64(ptr %a, i64 %index, i64 64, i64 1)
  %x = load i32, ptr %place, !secc.region !0, !secc.private !2
  call void @use(i32 %x)
  %i.next = add nsw i64 %i, 1
  br label %header
exit:
  ret void
}
; CHECK: @secc.shifted = {{.*}} [128 x i64]
; CHECK-COUNT-6: = select i1 {{.*}}, i32 %{{.*}}, i32 %
; CHECK: store i32
; CHECK-NOT: = select i1 {{.*}}, i32
; CHECK: [[CELL:%.*]] = getelementptr i64, ptr @secc.shifted
; CHECK-NEXT: [[FOUND:%.*]] = load i32, ptr [[CELL]]
; CHECK: [[X:%.*]] = phi i32 [ [[FOUND]],
; CHECK: @use(i32 [[X]])

!0 = !{i32 0}
!2 = !{}
