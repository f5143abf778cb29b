<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0">
<channel>
<title>The Sample Tide</title>
<link>index.html</link>
<description>Fiction: every story here is invented.</description>
<item><title>Port Averly dockers accept pay deal and end strike</title><link>en/20260621-186.html</link><pubDate>Sun, 21 Jun 2026 19:00:00 +0800</pubDate></item>
<item><title>གསེར་ཐང་རྟ་རྒྱུག་དུས་ཆེན་མཇུག་སྒྲིལ་བ།</title><link>bo/20260621-185.html</link><pubDate>Sun, 21 Jun 2026 18:40:00 +0800</pubDate></item>
<item><title>麦屿乳业因问题酸奶被罚八百万元</title><link>zh/20260621-184.html</link><pubDate>Sun, 21 Jun 2026 18:15:00 +0800</pubDate></item>
<item><title>Abandoned barbecue blamed for Harrowfell Forest wildfire</title><link>en/20260621-183.html</link><pubDate>Sun, 21 Jun 2026 17:20:00 +0800</pubDate></item>
<item><title>洪水过后抢种晚稻 桐溪县柳湾村农民返乡</title><link>zh/20260621-182.html</link><pubDate>Sun, 21 Jun 2026 16:40:00 +0800</pubDate></item>
<item><title>桐溪县公布青岚江洪水损失 重建资金三亿元</title><link>zh/20260621-181.html</link><pubDate>Sun, 21 Jun 2026 14:05:00 +0800</pubDate></item>
<item><title>动物园小熊猫双胞胎首次亮相</title><link>zh/20260621-180.html</link><pubDate>Sun, 21 Jun 2026 14:05:00 +0800</pubDate></item>
<item><title>桐溪县公布青岚江洪水损失 重建资金三亿元</title><link>zh/20260621-179.html</link><pubDate>Sun, 21 Jun 2026 12:30:00 +0800</pubDate></item>
<item><title>Rain helps firefighters contain Harrowfell Forest wildfire</title><link>en/20260621-178.html</link><pubDate>Sun, 21 Jun 2026 11:00:00 +0800</pubDate></item>
<item><title>望澜花园首部新电梯开始安装 下月投入使用</title><link>zh/20260621-177.html</link><pubDate>Sun, 21 Jun 2026 10:50:00 +0800</pubDate></item>
<item><title>གསེར་ཐང་རྟ་རྒྱུག་དུས་ཆེན་དུ་རྟ་ཐོག་མདའ་འཕེན་འགྲན་པ།</title><link>bo/20260621-176.html</link><pubDate>Sun, 21 Jun 2026 09:45:00 +0800</pubDate></item>
<item><title>麦屿乳业酸奶霉菌超标原因查明 果酱罐密封圈老化</title><link>zh/20260621-175.html</link><pubDate>Sun, 21 Jun 2026 09:20:00 +0800</pubDate></item>
<item><title>Deal reached in Port Averly dock strike</title><link>en/20260621-174.html</link><pubDate>Sun, 21 Jun 2026 09:05:00 +0800</pubDate></item>
<item><title>桐溪县洪水灾区恢复供电供水 青岚江大桥重新通车</title><link>zh/20260621-173.html</link><pubDate>Sun, 21 Jun 2026 08:10:00 +0800</pubDate></item>
<item><title>Deal reached in Port Averly dock strike</title><link>en/20260621-172.html</link><pubDate>Sun, 21 Jun 2026 07:30:00 +0800</pubDate></item>
<item><title>中学生合唱团方言童谣专辑走红</title><link>zh/20260620-171.html</link><pubDate>Sat, 20 Jun 2026 21:00:00 +0800</pubDate></item>
<item><title>麦屿乳业总经理就酸奶召回道歉 承诺十倍赔偿</title><link>zh/20260620-170.html</link><pubDate>Sat, 20 Jun 2026 15:00:00 +0800</pubDate></item>
<item><title>Thousands march in support of striking Port Averly dockers</title><link>en/20260620-169.html</link><pubDate>Sat, 20 Jun 2026 14:00:00 +0800</pubDate></item>
<item><title>ཆར་པས་གསེར་ཐང་རྟ་རྒྱུག་དུས་ཆེན་གྱི་རྟ་རྩལ་འགྲན་བསྡུར་ཕྱིར་འགྱངས་བྱས།</title><link>bo/20260620-168.html</link><pubDate>Sat, 20 Jun 2026 13:00:00 +0800</pubDate></item>
<item><title>Otters return to the River Ysel after fifty years</title><link>en/20260620-167.html</link><pubDate>Sat, 20 Jun 2026 11:40:00 +0800</pubDate></item>
</channel>
</rss>
